package dev.docket.internal.log.writer;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.messaging.Message;
import org.axonframework.messaging.annotation.ParameterResolver;
import org.axonframework.messaging.annotation.ParameterResolverFactory;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the parameters that follow the command in one aggregate's command handlers, by type.
 * Axon's own factory needs the resources before the repository is built. Here they come afterwards,
 * so that a resource can use the repository.
 */
final class HandlerResources implements ParameterResolverFactory {
  private final Set<Class<?>> required = new HashSet<>();
  private final Map<Class<?>, Object> byType = new ConcurrentHashMap<>();

  /** Throws unless each parameter's type has exactly one of the resources. */
  void provide(List<Object> resources) {
    for (Class<?> type : required) {
      List<Object> matching = resources.stream().filter(type::isInstance).toList();
      if (matching.size() != 1) {
        throw new IllegalArgumentException(
            "A command handler needs one %s, and was given %s"
                .formatted(type.getName(), matching.size()));
      }
      byType.put(type, matching.get(0));
    }
  }

  @Override
  public @Nullable ParameterResolver<?> createInstance(
      Executable handler, Parameter[] parameters, int index) {
    if (index == 0 || !handler.isAnnotationPresent(CommandHandler.class)) {
      return null;
    }
    Class<?> type = parameters[index].getType();
    required.add(type);
    return new ParameterResolver<>() {
      @Override
      public Object resolveParameterValue(Message<?> message) {
        return requireNonNull(byType.get(type));
      }

      @Override
      public boolean matches(Message<?> message) {
        return true;
      }
    };
  }
}
